const stale = require('./stale');

exports.aiTool = {
  name: 'find',
  description: 'Unfinished issues that have had no update for some days, stalest first.',
  inputSchema: { type: 'object', properties: stale.properties },
  annotations: { title: 'Find stale issues', readOnlyHint: true },
  execute: stale.search,
};
