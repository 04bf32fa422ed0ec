// The only module that knows the toolkit, which is archived and will one day need replacing.
import { provideVSCodeDesignSystem, vsCodeButton } from '@vscode/webview-ui-toolkit';
import { type ComponentChildren, h } from 'preact';

provideVSCodeDesignSystem().register(vsCodeButton());

interface Pressable {
  onClick: () => void;
  children: ComponentChildren;
}

export function Button({ isPrimary, ...rest }: Pressable & { isPrimary?: boolean }) {
  return h('vscode-button', { appearance: isPrimary ? 'primary' : 'secondary', ...rest });
}

/** A lighter button, for an action on one item of a list. */
export function LinkButton(props: Pressable & { title?: string }) {
  return <button type="button" class="link" {...props} />;
}

interface ChoiceProps {
  label: string;
  value: string;
  options: { value: string; label?: string; title?: string }[];
  onChange: (value: string) => void;
}

export function Choice({ label, value, options, onChange }: ChoiceProps) {
  return (
    <label class="choice">
      <span>{label}</span>
      <select
        value={value}
        onChange={({ currentTarget }) => {
          onChange(currentTarget.value);
        }}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value} title={option.title}>
            {option.label ?? option.value}
          </option>
        ))}
      </select>
    </label>
  );
}
