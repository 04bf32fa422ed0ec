import { readPromptFile } from '../../../server/documents/prompts/promptFile';

const system = 'Rate the review.\nSay "good" or "bad".';
export const TURNS = (review) => [
  { role: 'system', content: system },
  { role: 'user', content: `Review: ${review} Answer:` },
];
const oneTurn = (review) => [{ role: 'user', content: `${system}\nReview: ${review} Answer:` }];
const json = JSON.stringify(TURNS('{{review}}'));

/** One prompt in every format. */
export const SAMPLES = [
  {
    name: 'a.prompty',
    source: `---\nname: Stars\nsample:\n  review: A fine film\n---\n${system}\n\nuser:\nReview: {{ review }} Answer:\n`,
  },
  {
    name: 'mustache.prompty',
    source: `---\ntemplate:\n  format:\n    kind: mustache\ninputs:\n  - name: review\n    example: A fine film\n---\n# System:\n${system}\nuser[name="A"]:\nReview: {{review}} Answer:\n`,
  },
  {
    name: 'a.prompt.yml',
    source: `messages:\n  - role: system\n    content: >-\n      Rate the\n      review.\n\n      Say "good" or "bad".\n  - role: user\n    content: 'Review: {{review}} Answer:'\ntestData:\n  - review: A fine film\n`,
  },
  {
    name: 'a.prompt',
    source: `---\ninput:\n  default:\n    review: A fine film\n---\n{{role "system"}}${system}{{role "user"}}Review: {{review}} Answer:\n`,
  },
  {
    name: 'promptfooconfig.yaml',
    source: `prompts:\n  - |\n    ${json}\ntests:\n  - vars:\n      review: A fine film\n`,
  },
  {
    name: 'promptfooconfig.json',
    source: `{\n\t"prompts": [${json}],\n\t"tests": [{"vars": {"review": "A fine film"}}]\n}\n`,
  },
  { name: 'chat.json', source: json },
  {
    name: 'a.prompt.md',
    source: `---\nagent: ask\n---\n${system}\nReview: \${input:review:Paste it} Answer:\n`,
    turns: oneTurn,
  },
  {
    name: 'a.j2',
    source: `${system}\n{% if review %}Review: {{ review }}{% endif %} Answer:{# end #}\n`,
    turns: oneTurn,
  },
  { name: 'a.txt', source: `${system}\nReview: {review} Answer:\n`, turns: oneTurn },
  {
    name: 'a.py',
    source: `import textwrap\n\nP: str = textwrap.dedent(f"""\n    Rate the review.\n    Say "good" or "bad".\n    Review: {review} Answer:\n""").strip()\n`,
    turns: oneTurn,
  },
  {
    name: 'joined.py',
    source: `P = (\n    "Rate the "  # why\n    'review.\\n'\n    "Say \\"good\\" or \\"bad\\".\\n"\n) + \\\n  "Review: {review} Answer:"\n`,
    turns: oneTurn,
  },
  {
    name: 'a.ts',
    source: `export const P: string = (dedent\`\n  Rate the review.\n  Say "good" or "bad".\n  Review: \${review}\` + ' Answer:') as const;\n`,
    turns: oneTurn,
  },
].map((sample) => ({ turns: TURNS, ...sample }));

export const promptIn = (source, name, address?) => readPromptFile(source, name, address).prompts[0];

export function rendered(source, name, values = {}, address?) {
  const prompt = promptIn(source, name, address);
  return prompt.render(prompt.text, values).map(({ role, content }) => `${role}: ${content}`);
}
