// The only module that knows the toolkit, which is archived and will one day need replacing.
import { provideVSCodeDesignSystem, vsCodeButton } from '@vscode/webview-ui-toolkit';

provideVSCodeDesignSystem().register(vsCodeButton());

export function button(label: string, onClick: () => void): HTMLElement {
  const control = document.createElement('vscode-button');
  control.setAttribute('appearance', 'secondary');
  control.textContent = label;
  control.addEventListener('click', onClick);
  return control;
}
