import type { ComponentChildren } from 'preact';
import type { PanelAction, PanelState } from '../../server/lsp/panelState';
import { useRemembered } from '../host';

/** What most parts of the panel are given. */
export interface PartProps {
  attack: PanelState;
  act: (action: PanelAction) => void;
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  const [isOpen, setOpen] = useRemembered(title, true);
  return (
    <section aria-label={title}>
      <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <h2>{title}</h2>
        </summary>
        {children}
      </details>
    </section>
  );
}
