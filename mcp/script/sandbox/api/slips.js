// Slips in declaring a tool that would otherwise give no tool, or another than was meant.
'use strict';

const loosely = (name) => name.toLowerCase().replace(/[-_]/g, '').replace(/(hint|s)$/, '');
const meantBy = (name, names) => names.find((known) => loosely(known) === loosely(name));

const MEMBERS = ['description', 'inputSchema', 'outputSchema', 'annotations', 'asyncFunctions'];
const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint', 'returnDirect'];
// What other formats call inputSchema.
const INPUT_NAMES = ['parameters', 'params', 'arguments', 'args', 'input', 'schema', 'properties'];

function checkSpelling(owner, object, names) {
  for (const name of Object.keys(object)) {
    const meant = meantBy(name, names);
    if (meant && !(meant in Object(object))) throw new Error(`${owner}.${name} is ignored. Name it ${meant}.`);
  }
}

// Returns a module's aiTool, or undefined for a library.
exports.toolIn = (exported) => {
  checkSpelling('exports', exported ?? {}, ['aiTool']);
  const tool = exported?.aiTool;
  if (tool === undefined && typeof exported?.name === 'string' && typeof exported.execute === 'function') {
    throw new Error('This looks like a tool, and is not offered. Set exports.aiTool = { name, execute, ... }.');
  }
  checkSpelling('aiTool', tool ?? {}, MEMBERS);
  checkSpelling('aiTool.annotations', tool?.annotations ?? {}, HINTS);
  for (const name of Object.keys(tool ?? {})) {
    const hint = meantBy(name, HINTS);
    if (hint) throw new Error(`aiTool.${name} is ignored. Put it in annotations: { ${hint}: ... }.`);
    if (tool.inputSchema === undefined && meantBy(name, INPUT_NAMES)) {
      throw new Error(`aiTool.${name} is ignored. Declare the arguments as inputSchema: { properties: { ... } }.`);
    }
  }
  return tool;
};
