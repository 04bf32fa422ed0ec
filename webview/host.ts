import { useEffect, useState } from 'preact/hooks';

let api: ReturnType<typeof acquireVsCodeApi> | undefined;
/** It can be acquired only once, and a saved report has none. */
const editor = () => (api ??= acquireVsCodeApi());

/** A page's link to the extension, which keeps its state and sends it again each time the page loads. */
export function useHost<State, Action>(): [State | undefined, (action: Action) => void] {
  const [state, setState] = useState<State>();
  useEffect(() => {
    window.addEventListener('message', ({ data }: MessageEvent<State>) => {
      setState(data);
    });
    editor().postMessage('ready');
  }, []);
  return [
    state,
    (action) => {
      editor().postMessage(action);
    },
  ];
}

/** Like `useState`, but it outlasts the page, which the editor discards whenever it is hidden. */
export function useRemembered<T>(name: string, initial: T): [T, (value: T) => void] {
  const all = () => (editor().getState() ?? {}) as Record<string, T | undefined>;
  const [value, setValue] = useState(all()[name] ?? initial);
  return [
    value,
    (next) => {
      editor().setState({ ...all(), [name]: next });
      setValue(next);
    },
  ];
}
