const notes = require('./notes');

exports.aiTool = {
  name: 'draft',
  description: "Release notes for a milestone: its resolved and closed issues by type, in the project's notation, and the keys of those still unfinished.",
  inputSchema: notes.inputSchema,
  annotations: { title: 'Draft release notes', readOnlyHint: true },
  execute: notes.draft,
  outputSchema: {
    type: 'object',
    properties: {
      project: { type: 'string' },
      notes: { type: 'string' },
      listed: { type: 'integer', description: 'How many issues the notes list' },
      unfinished: { type: 'array', items: { type: 'string' } },
    },
    required: ['project', 'notes', 'listed', 'unfinished'],
  },
};
