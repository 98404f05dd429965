#ifndef GLPICK_WEB_IMPORT_H
#define GLPICK_WEB_IMPORT_H

/* Declares a function that JavaScript supplies under this name. */
#define IMPORT(name) __attribute__((import_module("env"), import_name(name)))

/* Marks one that JavaScript calls by this name. */
#define EXPORT(name) __attribute__((export_name(name)))

#endif
