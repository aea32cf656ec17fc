import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".cache"] },
  js.configs.recommended,
  {
    files: ["assets/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "no-shadow": "error" },
  },
  { files: ["assets/hosts/*.js"], languageOptions: { globals: globals.node } },
];
