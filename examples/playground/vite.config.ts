import { defineConfig } from 'vite';

export default defineConfig({
  // Relative links let the built files be served from any folder.
  base: './',
  server: { host: '127.0.0.1' },
  preview: { host: '127.0.0.1' },
  // In kB. three.js alone is over Vite's default.
  build: { chunkSizeWarningLimit: 1200 },
});
