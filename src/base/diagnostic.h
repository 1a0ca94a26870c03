/* An error or a note as a value, with its place. */
#ifndef SELCHECK_BASE_DIAGNOSTIC_H
#define SELCHECK_BASE_DIAGNOSTIC_H

typedef struct Diagnostic {
    const char *message; /* NULL if there is nothing to say */
    const char *file;
    unsigned line, column;   /* from 1; 0 if not known */
    const char *source_line; /* the text of that line, or NULL */
} Diagnostic;

#endif
