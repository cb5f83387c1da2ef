// RUN: aref-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{redefinition of symbol}}
module @a {} module @a {}

// -----

// expected-note @+1 {{existing symbol}}
module @a {}
module @a {} // expected-error {{redefinition of symbol named 'a'}}

// -----

module @a {} module @a {}
// expected-note@above {{existing symbol}}
// expected-error@-2 {{redefinition}}

// -----

// Prose about an expected-error is not one, and nor is an unexpected-value {{here}}.
module {}

// -----

// expected-error-re @below {{of {{sym.ol|value}} named '{{[a-z]+}}'}}
module @a {} module @a {}
