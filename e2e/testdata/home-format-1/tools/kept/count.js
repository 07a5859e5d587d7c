const { Issue } = require('@jetbrains/youtrack-scripting-api/entities');

exports.aiTool = {
  name: 'count',
  description: 'Counts its own calls.',
  annotations: { readOnlyHint: true },
  execute: (ctx) => `${ctx.settings.greeting} ${++Issue.findById('APP-3').extensionProperties.calls}`,
};
