// `tools new` declares this module from the built-in tools' schemas.
declare module 'backlog' {
  const tools: Record<string, (args?: object) => any>;
  export = tools;
}
