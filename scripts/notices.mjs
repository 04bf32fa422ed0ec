// The licences of all that Flipword's packages hold besides its own code.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { NATIVE_PACKAGES, root } from './bundling.mjs';
import { WORD_LISTS } from './lexicon.mjs';

const NOTICE_FILE = /^(licen[cs]e|copying|copyright|notice|third.?party|3rd-party)(?!.*\.[cm]?js$)/i;
const read = (...parts) => readFileSync(path.join(root, ...parts), 'utf8').trim();

/** `bundles` are esbuild's results, with their metafiles. */
export function writeNotices(folder, bundles) {
  const bundled = bundles
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const copied = [...NATIVE_PACKAGES, ...WORD_LISTS].map((name) => `node_modules/${name}`);
  const sections = [
    'Flipword and its packages hold code or data from the following works.',
    ...new Set([...new Set([...bundled, ...copied])].map(noticeOf).sort()),
  ];
  writeFileSync(
    path.join(folder, 'THIRD-PARTY-NOTICES.txt'),
    `${sections.join(`\n\n${'='.repeat(80)}\n`)}\n`,
  );
}

function noticeOf(folder) {
  const { name, version, license, author, repository } = JSON.parse(read(folder, 'package.json'));
  const texts = readdirSync(path.join(root, folder), { recursive: true })
    .filter((file) => NOTICE_FILE.test(path.basename(file)) && !file.includes('node_modules'))
    .sort()
    .map((file) => read(folder, file));
  // npm's copy lacks them. This file's name has the version, so that an upgrade cannot ship the old ones.
  if (name === 'onnxruntime-node') texts.push(read(`scripts/notices/onnxruntime-${version}.txt`));
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be shipped.`);

  const facts = Object.entries({
    Licence: license,
    Author: author?.name ?? author,
    Source: repository?.url ?? repository,
  }).flatMap(([label, value]) => (value ? `${label}: ${value}` : []));
  return [[`${name} ${version}`, ...facts].join('\n'), ...new Set(texts)].join('\n\n');
}
