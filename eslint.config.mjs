import js from "@eslint/js";

// The scripts share one scope, which tsc sees whole, so it is tsc that checks for undefined names.
export default [js.configs.recommended, { languageOptions: { sourceType: "script" }, rules: { "no-undef": "off" } }];
