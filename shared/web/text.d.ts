// Files that are imported as text.
declare module '*.css' {
  const text: string;
  export default text;
}
declare module '*.svg' {
  export { default } from '*.css';
}
// A script or a style sheet with all that it imports, which the build bundles for the browser.
declare module '*?browser' {
  export { default } from '*.css';
}
