import { defineConfig } from 'vite';

export default defineConfig({
  // Relative links let the built files be served from any folder.
  base: './',
  // The limit is in kB. three.js alone is over Vite's default.
  build: { chunkSizeWarningLimit: 2000 },
});
