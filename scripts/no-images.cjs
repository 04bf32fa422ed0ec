// Takes the place of sharp, which @huggingface/transformers imports but uses only for images.
module.exports = function sharp() {
  throw new Error('Flipword is built without image support.');
};
