about: A small monorepo, through the start, two reads and a compaction.
files:
  .git/HEAD: "ref: refs/heads/main\n"
  ~/.claude/CLAUDE.md: |
    Answer briefly, and show the diff before you explain it.
  ~/.claude/projects/-home-dev-proj/memory/MEMORY.md: |
    - [Flaky checkout test](flaky-checkout.md): it fails when two runs share a database
  CLAUDE.md: |
    # Shop

    A pnpm monorepo: `packages/api` serves orders, and `packages/web` is the storefront.

    <!-- For maintainers: a block comment like this one never reaches the model. -->

    - Run `pnpm test` in the package that you changed.
    - Never edit `pnpm-lock.yaml` by hand.

    @docs/conventions.md
  docs/conventions.md: |
    # Conventions

    - Money is an integer count of cents, never a float.
    - Times are UTC, and are formatted only at the edge.
    - An error that a customer can see has a stable code.

    @commits.md
  docs/commits.md: |
    A commit has an imperative subject of at most 60 characters.
  AGENTS.md: |
    Instructions for other tools. Claude Code passes over them, since there is a CLAUDE.md.
  .claude/rules/security.md: |
    Never log a card number, a session token or a full address.
  .claude/rules/api.md: |
    ---
    paths: packages/api/**/*.ts
    ---
    # Endpoints

    - Validate every request body with the schema beside its handler.
    - Page through lists with a cursor, never an offset.
    - A handler that writes takes an idempotency key.
  .claude/rules/tests.md: |
    ---
    paths:
      - "**/*.test.{ts,tsx}"
    ---
    A test builds its own data. It never depends on another test or on the clock.
  packages/api/CLAUDE.md: |
    # API

    Handlers live in `src/`, one file for each resource. Start the database with `pnpm db:up`.
    A migration is never changed once it is on main: add another.
  packages/web/CLAUDE.md: |
    # Storefront

    Components take their colours from `theme.ts`. Every control works with the keyboard alone.
  packages/api/src/orders.ts: |
    export const listOrders = (cursor?: string) => db.orders.page(cursor);
  packages/web/src/Cart.tsx: |
    export const Cart = () => <Basket items={useCart()} />;
  packages/web/src/theme.ts: |
    export const theme = { accent: "teal" };
events:
  - read: packages/api/src/orders.ts
  - read: packages/web/src/Cart.tsx
  - read: packages/web/src/theme.ts
  - compact
