// The types of what Caraka uses from highlight.js. tsconfig.json points here, because the package's own types would
// declare the browser's globals, such as `name` and `status`, in every file of the server.
declare const highlighter: {
  getLanguage(name: string): object | undefined;
  highlight(code: string, options: { language: string; ignoreIllegals: boolean }): { value: string };
};
export default highlighter;
