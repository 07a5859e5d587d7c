// CommonJS for a package's own files, and the modules that the API offers.
'use strict';

const native = require('native');
const host = require('./host');

const YOUTRACK = '@jetbrains/youtrack-scripting-api';
const OFFERED = ['entities', 'search', 'http', 'workflow', 'date-time'];
const loaded = new Map();

function resolve(from, name) {
  const parts = from.split('/').slice(0, -1);
  for (const part of name.normalize('NFC').split(/[\\/]/)) {
    if (part === '..' && parts.length === 0) throw new Error(`Cannot require '${name}': it is outside the package.`);
    if (part === '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return parts.join('/');
}

function evaluate(loading, source) {
  if (!/\.json$/i.test(loading.id)) {
    native.compile(loading.id, source).call(loading.exports, loading.exports, requireFrom(loading.id), loading);
    return;
  }
  try {
    loading.exports = JSON.parse(source);
  } catch (error) {
    throw new SyntaxError(`${loading.id} is not valid JSON: ${error.message}`, { cause: error });
  }
}

// Returns the module of the first of these files that exists.
function load(files) {
  for (const file of files) {
    if (loaded.has(file)) return loaded.get(file);
    const source = host.ask('source', { ref: file });
    if (source === null) continue;
    const module = { id: file, exports: {} };
    loaded.set(file, module);
    try {
      evaluate(module, source);
    } catch (error) {
      loaded.delete(file);
      throw error;
    }
    return module;
  }
  return undefined;
}

function requireAPI(name) {
  if (name === 'backlog') return require('./backlog');
  if (name === YOUTRACK || name.startsWith(`${YOUTRACK}/`)) {
    const part = name.slice(YOUTRACK.length + 1).replace(/^v1\/|\.js$/g, '');
    const found = OFFERED.includes(part) ? require(`./${part}`) : require('./unsupported').get(part);
    if (found) return found;
  }
  throw host.notSupported(`require('${name}')`,
    'There are no Node.js or npm modules here. '
    + `Use './a-file-of-the-package', 'backlog', or ${YOUTRACK}/ with ${OFFERED.join(', ')}.`);
}

function requireFrom(from) {
  return (name) => {
    if (!/^\.\.?([\\/]|$)/.test(name)) return requireAPI(String(name));
    const path = resolve(from, name);
    const hasExtension = /\.(c?js|json)$/i.test(path);
    const files = hasExtension ? [path] : [`${path}.js`, `${path}.json`, `${path || '.'}/index.js`];
    const module = load(files);
    if (!module) throw new Error(`Cannot require '${name}': the package has no ${files[0]}.`);
    return module.exports;
  };
}

exports.exportsOf = (file) => load([file])?.exports;
