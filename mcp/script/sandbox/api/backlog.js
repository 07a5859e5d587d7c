// require('backlog'): each built-in tool as a function.
'use strict';

const host = require('./host');

const DATE_ARGUMENT = /_date$|^(created|updated|since|until)$/;
// The lists of a read that shape its result. Any other is a filter.
const SHAPING = ['fields', 'group_by'];

// Scripts hold a date as a Date or a time, and a list also as a Set.
function forTool(key, value) {
  if (value instanceof Set) return [...value];
  const days = () => require('./days');
  const isTime = typeof value === 'number' && DATE_ARGUMENT.test(key) && days().isTime(value);
  // value is already a Date's text, so the Date itself is taken from the holder.
  return isTime || this[key] instanceof Date ? days().dayOf(Number(this[key])) : value;
}

// To a tool, an empty list is no filter at all. To a script that computed it, it is "none of them".
function checkFilters(tool, args) {
  for (const [name, value] of Object.entries(args)) {
    if (Array.isArray(value) && !SHAPING.includes(name) && value.every((item) => item === null || item === '')) {
      throw new TypeError(`backlog.${tool}: ${name} is an empty list, which would match everything. `
        + `Skip the call, or leave ${name} out.`);
    }
  }
}

// A row is an array, and also has each cell under its column's name.
function nameCells(result) {
  if (!Array.isArray(result?.columns)) return result;
  for (const row of result.issues ?? result.rows ?? []) {
    result.columns.forEach((name, index) => {
      if (!(name in row)) Object.defineProperty(row, name, { value: row[index] });
    });
  }
  return result;
}

function call(tool, writes, args) {
  if (typeof args !== 'object' || args === null || Array.isArray(args)) {
    throw new TypeError(`backlog.${tool} takes one object of arguments, as the tool does.`);
  }
  const request = { tool, arguments: JSON.parse(JSON.stringify(args, forTool)) };
  if (writes) return require('./transaction').writeNow(() => host.query('write', request));
  checkFilters(tool, request.arguments);
  return nameCells(host.query('read', request));
}

const tools = {};
for (const [tool, writes] of Object.entries(host.task.builtin)) {
  tools[tool] = (args = {}) => call(tool, writes, args);
}

const looksLikeTool = (name) => typeof name === 'string' && /^[a-z]+(_|[A-Z])/.test(name) && name !== 'toJSON';

module.exports = new Proxy(tools, {
  get(target, name) {
    if (name in target || !looksLikeTool(name)) return target[name];
    return () => { throw new Error(`There is no built-in tool ${String(name)}. The tools are: ${Object.keys(tools).join(', ')}.`); };
  },
});
