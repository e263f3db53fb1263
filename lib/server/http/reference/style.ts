/** The console's colours, with the system's fonts, since the page loads nothing. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --canvas: #fafafa; --surface: #fff; --subtle: #f5f5f6; --line: #e6e6e9; --ink: #18181b; --muted: #62626c;
  --accent: #4f46e5; --ok: #137333; --warn: #8a5400; --danger: #be1e2d;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --canvas: #0b0b0d; --surface: #121215; --subtle: #19191d; --line: #26262c; --ink: #ededf0; --muted: #a0a0ab;
    --accent: #a0a5ff; --ok: #5ccb82; --warn: #ebb650; --danger: #ff8c8c;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--canvas); color: var(--ink); font: 14px/1.55 ui-sans-serif, system-ui, sans-serif; }
a { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
ul { margin: 0; padding: 0; list-style: none; }
p { margin: 8px 0; }
code, pre { font: 12px/1.6 var(--mono); }
code { padding: 1px 4px; border-radius: 4px; background: var(--subtle); color: var(--ink); }
pre { margin: 12px 0; padding: 10px 12px; border-radius: 6px; background: var(--subtle); white-space: pre-wrap; }

nav { padding: 20px 12px; border-bottom: 1px solid var(--line); background: var(--surface); }
nav a, summary { display: block; padding: 4px 8px; border-radius: 6px; color: inherit; text-decoration: none; cursor: pointer; }
nav a:hover, summary:hover { background: var(--subtle); }
nav .brand { margin-bottom: 12px; font-size: 15px; font-weight: 600; }
summary::after { content: '+'; float: right; color: var(--muted); }
[open] > summary::after { content: '−'; }
nav li a { display: flex; align-items: baseline; color: var(--muted); font: 12px/1.5 var(--mono); overflow-wrap: anywhere; }
nav .method { flex: 0 0 52px; font-size: 11px; }

main { max-width: 960px; padding: 24px 16px 96px; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; letter-spacing: -0.02em; }
h2 { margin: 48px 0 12px; font-size: 19px; letter-spacing: -0.01em; }
h3 { margin: 0; font: 600 14px/1.6 var(--mono); }
h3 a { color: inherit; text-decoration: none; }
h4 { margin: 18px 0 4px; font-size: 13px; }
h4 span { margin-left: 6px; color: var(--muted); font-weight: 400; }
article { margin: 12px 0; padding: 18px 20px; border: 1px solid var(--line); border-radius: 10px; background: var(--surface); }
article:target { border-color: var(--accent); }
[id] { scroll-margin-top: 16px; }
.prefix { color: var(--muted); font-weight: 400; }
.method { font-weight: 600; }
.get { color: var(--ok); } .post { color: var(--accent); } .patch { color: var(--warn); } .delete { color: var(--danger); }

.field { display: grid; gap: 0 16px; padding: 6px 0; border-top: 1px solid var(--line); }
.field b { font: 600 12.5px var(--mono); }
.field i { color: var(--warn); font-size: 12px; font-style: normal; }
.type { margin: 0 4px; color: var(--muted); font-size: 12px; }
.note { color: var(--muted); font-size: 13px; }
.fields .fields { margin: 0 0 6px 4px; padding-left: 14px; border-left: 2px solid var(--line); }
h3 + .fields { margin-top: 10px; }

@media (min-width: 900px) {
  nav { position: fixed; inset: 0 auto 0 0; width: 300px; overflow-y: auto; border: 0; border-right: 1px solid var(--line); }
  main { margin-left: 300px; padding: 40px 48px 96px; }
  .field { grid-template-columns: 1fr 400px; }
}
@media (min-width: 900px) and (max-width: 1199px) { .field { grid-template-columns: 1fr 1fr; } }
`;
