// @jetbrains/youtrack-scripting-api/workflow.
'use strict';

const native = require('native');

exports.check = (condition, message) => {
  if (!condition) throw new Error(message ?? 'A workflow.check failed.');
};

exports.message = (text) => native.print(String(text));

// There are no translations, so this only fills in {0}, {1} and so on.
exports.i18n = (text, ...values) => {
  return String(text).replace(/\{(\d+)\}/g, (mark, index) => (index < values.length ? String(values[index]) : mark));
};
