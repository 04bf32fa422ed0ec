import { useEffect, useState } from 'preact/hooks';

const editor = acquireVsCodeApi();

/** A page's link to the extension, which keeps its state and sends it again each time the page loads. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- they name the page's contract
export function useHost<State, Action>(): [State | undefined, (action: Action) => void] {
  const [state, setState] = useState<State>();
  useEffect(() => {
    window.addEventListener('message', ({ data }: MessageEvent<State>) => {
      setState(data);
    });
    editor.postMessage('ready');
  }, []);
  return [
    state,
    (action) => {
      editor.postMessage(action);
    },
  ];
}
