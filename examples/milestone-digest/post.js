const http = require('@jetbrains/youtrack-scripting-api/http');
const workflow = require('@jetbrains/youtrack-scripting-api/workflow');
const digest = require('./digest');

// Each payload keeps an issue's summary from acting as a mention, such as <!channel> or @everyone.
const PAYLOADS = {
  Slack: (text) => ({ text: text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') }),
  'Google Chat': (text) => ({ text: text.replaceAll('<', '＜') }),
  Discord: (text) => ({ content: text, allowed_mentions: { parse: [] } }),
  Teams: (text) => ({
    type: 'message',
    attachments: [{
      contentType: 'application/vnd.microsoft.card.adaptive',
      content: {
        type: 'AdaptiveCard',
        version: '1.2',
        body: text.split('\n').filter(Boolean).map((line) => ({ type: 'RichTextBlock', inlines: [{ type: 'TextRun', text: line }] })),
      },
    }],
  }),
};

/** @type {AITool} */
exports.aiTool = {
  name: 'post',
  description: "Post a milestone's digest to the team's chat channel. Each call posts once.",
  inputSchema: digest.inputSchema,
  annotations: { title: 'Post a milestone digest', destructiveHint: false, openWorldHint: true },
  execute: (ctx) => {
    workflow.check(ctx.settings.webhook, 'No webhook is set. The user can enter it under Tools in the backlog-mcp app.');
    const text = digest.write(ctx);
    const response = new http.Connection(ctx.settings.webhook).postSync('', null, PAYLOADS[ctx.settings.service](text));
    workflow.check(response.isSuccess, `The chat service did not take the digest: ${String(response).slice(0, 300)}`);
    return { posted: text };
  },
};
