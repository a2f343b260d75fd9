// Package scope holds what names mean while a program is being checked: the
// contents of modules, the chain of scopes, and the lookup of qualified names
// with its errors and spelling hints.
//
// It also defines how checking stops. An error abandons the declaration that it
// is in ([Fail], [Attempt]). The declared name stays in scope as broken, and any
// declaration that uses a broken name is abandoned in silence, so that one
// mistake gives one message.
package scope
