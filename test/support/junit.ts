import { SaxesParser } from 'saxes';

/** The root of a JUnit file, as `{ tag, attributes, text, children }`. It throws unless the XML is well-formed. */
export function parsedJUnit(xml) {
  const open = [{ text: '', children: [] }];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const element = { tag: name, attributes: { ...attributes }, text: '', children: [] };
    open.at(-1).children.push(element);
    open.push(element);
  });
  parser.on('text', (text) => (open.at(-1).text += text));
  parser.on('closetag', () => open.pop());
  parser.write(xml).close();
  return open[0].children[0];
}
