// What sandbox/engine.go gives the embedded JavaScript.
declare module 'native' {
  export function task(): string;
  export function ask(method: string, params: string): string;
  export function print(line: string): void;
  export function compile(file: string, source: string): Function;
  export function fold(text: string): string;
  export function formatTime(milliseconds: number, pattern: string, zone: string): string;
  export function parseTime(text: string, patterns: string[], zone: string): number;
}
