// The global console, and what stands in for globals that a browser or Node.js would have.
'use strict';

const native = require('native');
const { notSupported } = require('./host');

function show(value) {
  if (typeof value !== 'object' || value === null || value instanceof Error) return String(value);
  try {
    return require('./transaction').withoutSending(() => JSON.stringify(value));
  } catch {
    return String(value);
  }
}

const printer = (prefix) => (...values) => native.print(prefix + values.map(show).join(' '));

Object.assign(globalThis, {
  console: {
    log: printer(''), info: printer(''), debug: printer(''), trace: printer(''),
    warn: printer('warning: '), error: printer('error: '),
  },
});

// The engine would ignore a locale, or take it for a radix.
function addLocales(type, name, format) {
  const plain = type.prototype[name];
  type.prototype[name] = function withLocale(locale, options) {
    return locale === undefined && options === undefined ? plain.call(this) : format(this, locale, options);
  };
}
const formatDate = (usual) => (date, locale, options) => require('./locale').date(date.getTime(), usual, locale, options);
const formatNumber = (number, locale, options) => require('./locale').number(number.valueOf(), locale, options);
addLocales(Date, 'toLocaleString', formatDate('both'));
addLocales(Date, 'toLocaleDateString', formatDate('date'));
addLocales(Date, 'toLocaleTimeString', formatDate('time'));
addLocales(Number, 'toLocaleString', formatNumber);
addLocales(BigInt, 'toLocaleString', formatNumber);
addLocales(Array, 'toLocaleString', (items, locale, options) => items.map((item) => item?.toLocaleString(locale, options)).join(','));

const MISSING = {
  setTimeout: 'Use ctx.invokeAsync for later work.',
  setInterval: 'Use ctx.invokeAsync for later work.',
  fetch: "Use require('@jetbrains/youtrack-scripting-api/http'), or require('backlog') for Backlog.",
};
for (const [name, alternative] of Object.entries(MISSING)) {
  globalThis[name] = () => { throw notSupported(name, alternative); };
}
