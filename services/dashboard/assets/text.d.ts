// Files that index.ts imports as text.
declare module '*.min.js' {
  export { default } from '*.css';
}
declare module '*/client.js' {
  export { default } from '*.css';
}
