const digest = require('./digest');

/** @type {AITool} */
exports.aiTool = {
  name: 'preview',
  description: "A milestone's digest as it would be posted: progress, overdue issues and those with no assignee. Posts nothing.",
  inputSchema: digest.inputSchema,
  annotations: { title: 'Preview a milestone digest', readOnlyHint: true },
  execute: digest.write,
};
