// What `tokenizers` becomes in a bundle. It is the first native code to load, and its own error blames a bug in npm.
const { createRequire } = require('node:module');

try {
  module.exports = createRequire(__filename)('tokenizers');
} catch (cause) {
  const message =
    `This copy of Flipword has no native code that loads on ${process.platform}-${process.arch}. ` +
    'If it came from another machine, install it again on this one. ' +
    'Flipword runs on Linux with glibc (not Alpine), on Windows and on Apple silicon.';
  if (require.main?.filename !== __filename) throw new Error(message, { cause });
  console.error(`error: ${message}`);
  // An uncaught error would give 1, which says that a model failed its gate.
  process.exit(3);
}
