/* The page's elements. Text only ever goes in as text. */

export function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

export const byId = (id: string) => element(id, HTMLElement);

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

/** Shows what went wrong; null takes that away. */
export function complain(error: unknown): void {
  // Commands that still waited when their scene was replaced are no fault.
  if ((error as { status?: string } | null)?.status === 'freed') return;
  byId('message').hidden = error === null;
  byId('message-text').textContent = error === null ? '' : messageOf(error);
}

export function slider(
  name: string,
  unit: string,
  range: { min: number; max: number; step: number; value: number },
  change: (value: number) => void,
): HTMLElement {
  const input = make('input', {
    type: 'range',
    min: `${range.min}`,
    max: `${range.max}`,
    step: `${range.step}`,
    value: `${range.value}`,
  });
  const output = make('output', {}, `${input.value} ${unit}`);
  input.oninput = () => {
    output.value = `${input.value} ${unit}`;
    change(input.valueAsNumber);
  };
  input.ariaLabel = name;
  return make('label', {}, name, input, output);
}

export function menu(
  name: string,
  options: string[],
  chosen: number,
  change: (index: number) => void,
): HTMLElement {
  const select = make(
    'select',
    { ariaLabel: name },
    ...options.map((text) => make('option', {}, text)),
  );
  select.selectedIndex = chosen;
  select.onchange = () => change(select.selectedIndex);
  return make('label', { className: 'wide' }, make('span', { title: name }, name), select);
}
