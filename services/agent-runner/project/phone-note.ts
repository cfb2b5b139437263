/** Tells the model who reads its answers. A preset asks for it with `phoneNote`. */
export const PHONE_NOTE =
  'The user reads your messages in a chat app on a phone, and cannot see your tool output or open your files. ' +
  'Keep your last message short, and make it the conclusion. ' +
  'To give the user a file such as a screenshot, save it in the workspace and write MEDIA:<path> on a line of its own.';
