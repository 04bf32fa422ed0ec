import { useLayoutEffect } from 'preact/hooks';

/** A browser drops the focus of an element that a render moves or removes. It goes back there, or to its section. */
export function useKeptFocus(): void {
  const focused = document.activeElement;
  const section = focused?.closest('section');
  useLayoutEffect(() => {
    if (!section || !(focused instanceof HTMLElement) || document.activeElement !== document.body) return;
    // A page in the background must not take the focus from the editor.
    if (document.hasFocus()) (focused.isConnected ? focused : section).focus({ preventScroll: true });
  });
}
