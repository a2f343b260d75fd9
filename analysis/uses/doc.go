// Package uses finds where names are used, and what a value needs.
package uses
