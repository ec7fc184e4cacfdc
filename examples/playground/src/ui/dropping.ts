import { element, onPress } from './page.js';

/** Hands on the files that are dropped on the page, or picked with Open. There is always at least one. */
export function listenForFiles(onFiles: (files: File[]) => void): void {
  const [veil, picker] = [element('drop'), element<HTMLInputElement>('files')];
  const take = (files: FileList | null | undefined): void => {
    if (files?.length) onFiles([...files]);
  };
  addEventListener('dragover', (event) => {
    event.preventDefault();
    veil.hidden = !event.dataTransfer?.types.includes('Files');
  });
  addEventListener('dragleave', () => {
    veil.hidden = true;
  });
  addEventListener('drop', (event) => {
    event.preventDefault();
    veil.hidden = true;
    take(event.dataTransfer?.files);
  });
  onPress('open', () => picker.click());
  picker.addEventListener('change', () => {
    take(picker.files);
    // So that picking the same file again, after an edit, is a change too.
    picker.value = '';
  });
}
