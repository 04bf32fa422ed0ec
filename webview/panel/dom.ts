export type Child = Node | string | false | undefined;

/** Strings become text nodes, so users' text is never read as markup. */
export function element(
  tag: keyof HTMLElementTagNameMap,
  className: string,
  ...children: Child[]
): HTMLElement {
  const created = document.createElement(tag);
  if (className) created.className = className;
  created.append(...children.filter((child) => child !== false && child !== undefined));
  return created;
}

export function section(title: string, ...children: Child[]): HTMLElement {
  const created = element('section', '', element('h2', '', title), ...children);
  created.setAttribute('aria-label', title);
  return created;
}

export function note(text: string): HTMLElement {
  return element('p', 'note', text);
}

/** Users' text, which may run right to left. */
export function quotation(...children: Child[]): HTMLElement {
  const created = element('p', 'text', ...children);
  created.dir = 'auto';
  return created;
}
