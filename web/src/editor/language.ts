/** The tokens of LLVM IR. None spans lines, so highlighting can start anywhere. */

import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import type { Extension } from "@codemirror/state";
import { classHighlighter } from "@lezer/highlight";

const start = [
  { regex: /;.*/, token: "comment" },
  { regex: /[@$](?:"[^"]*"|[-\w$.]+)/, token: "className" },
  { regex: /%(?:"[^"]*"|[-\w$.]+)/, token: "variableName" },
  { regex: /[!#^][-\w$.\\]+/, token: "meta" },
  { regex: /c?"[^"]*"/, token: "string" },
  { regex: /[-\w$.]+:/, token: "labelName" },
  {
    regex: /(?:[ib]\d+|ptr|void|half|bfloat|float|double|fp128|x86_\w+|ppc_fp128|label|token|metadata)\b/,
    token: "typeName",
  },
  { regex: /-?\d[\w.+]*|(?:true|false|null|none|undef|poison|zeroinitializer)\b/, token: "number" },
  { regex: /[a-zA-Z_]\w*/, token: "keyword" },
];

export const llvmIr: Extension = [StreamLanguage.define(simpleMode({ start })), syntaxHighlighting(classHighlighter)];
