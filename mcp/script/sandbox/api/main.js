// What the Go side calls: describe a module, or execute it and finish.
'use strict';

const host = require('./host');
const { exportsOf } = require('./modules');
require('./console');

const { stringify } = JSON;
let context;

// Fills in the type, and drops $schema: some clients refuse a tool whose $schema names an older draft.
function objectSchema(schema) {
  if (typeof schema !== 'object' || Array.isArray(schema)) return schema;
  return { type: 'object', ...schema, $schema: undefined };
}

function describeTool(tool) {
  if (typeof tool?.name !== 'string' || tool.name.trim() === '') throw new Error("aiTool needs a name, such as name: 'my_tool'.");
  if (typeof tool.execute !== 'function') throw new Error('aiTool needs a function, such as execute: (ctx) => { ... }.');
  for (const [name, value] of Object.entries(tool.asyncFunctions ?? {})) {
    if (typeof value !== 'function') throw new Error(`aiTool.asyncFunctions.${name} must be a function.`);
  }
  const inputSchema = objectSchema(tool.inputSchema ?? {});
  if (inputSchema.type === 'object') inputSchema.properties ??= {};
  return {
    name: tool.name.trim(),
    description: tool.description,
    inputSchema,
    outputSchema: tool.outputSchema == null ? undefined : objectSchema(tool.outputSchema),
    annotations: tool.annotations,
  };
}

exports.describe = (file) => {
  const exported = exportsOf(file);
  const tool = require('./slips').toolIn(exported);
  return stringify({
    tool: tool === undefined ? undefined : describeTool(tool),
    hasRule: exported?.rule != null || exported?.httpHandler != null,
  });
};

exports.execute = () => {
  const { run } = host.task;
  const tool = exportsOf(run.module)?.aiTool;
  const action = run.function ? tool?.asyncFunctions?.[run.function] : tool?.execute;
  if (typeof action !== 'function') throw new Error(`${run.module} no longer has the function ${run.function ?? 'execute'}.`);
  host.begin();
  context = require('./context').open(tool);
  return action.call(tool, context.ctx);
};

// JSON would turn JavaScript's own Set and Map into {}, and refuses a BigInt.
function plain(key, value) {
  if (value instanceof Set) return [...value];
  if (value instanceof Map) return Object.fromEntries(value);
  return typeof value === 'bigint' ? String(value) : value;
}

// The result is worked out first: if that fails, nothing is written.
exports.finish = (value, maxLength) => {
  const result = stringify(value, plain) ?? 'null';
  if (result.length > maxLength) {
    throw new Error(`The result has ${result.length} characters, and the limit is ${maxLength}. Return less.`);
  }
  context.commit();
  return result;
};

exports.rethrow = (reason) => { throw reason; };

exports.explain = (thrown) => {
  if (!(thrown instanceof Error)) {
    return stringify({ message: typeof thrown === 'object' ? String(thrown?.message ?? stringify(thrown)) : String(thrown) });
  }
  const isPlain = thrown.name === 'Error' || thrown.name === 'GoError';
  return stringify({
    message: isPlain ? String(thrown.message) : `${thrown.name}: ${thrown.message}`,
    file: thrown['fileName'],
    line: thrown['lineNumber'],
    cause: host.causes.get(thrown),
  });
};
