// Reads an issue with the official TypeScript client, and prints what it saw as JSON.
//
//   node read-issue.mjs PROTOCOL ISSUE_URL stdio PROGRAM
//   node read-issue.mjs PROTOCOL ISSUE_URL http ENDPOINT TOKEN
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [protocol, issueURL, kind, target, token] = process.argv.slice(2);

const transport =
  kind === "stdio"
    ? new StdioClientTransport({ command: target, args: ["stdio"], env: process.env })
    : new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers: { Authorization: `Bearer ${token}` } } });

// Left to itself, the client opens a 2025 session.
const options = protocol.startsWith("2025") ? {} : { versionNegotiation: { mode: { pin: protocol } } };
const client = new Client({ name: "typescript-client", version: "1.0.0" }, options);
const complaints = [];
client.onerror = (error) => complaints.push(String(error));

await client.connect(transport);
const { tools } = await client.listTools();
const result = await client.callTool({ name: "get_issue_context", arguments: { backlog_url: issueURL } });
console.log(
  JSON.stringify({
    protocol: client.getNegotiatedProtocolVersion(),
    tools: tools.map((tool) => tool.name),
    text: result.content[0].text,
    structured: result.structuredContent,
    complaints,
  }),
);
await client.close();
