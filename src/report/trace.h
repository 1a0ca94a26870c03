/* Lays out what functions did on an input: a counterexample, or a run. */
#ifndef SELCHECK_REPORT_TRACE_H
#define SELCHECK_REPORT_TRACE_H

#include "report/page.h"
#include "report/report.h"

/* The two runs stand side by side if the page is wide enough, or else one above the other. */
void print_counterexample(Page *page, const json_t *counterexample, bool reversed);
void print_run(Page *page, const json_t *run);

/* An indented paragraph, with a label in front unless that is NULL. */
void print_paragraph(Page *page, Ink ink, const char *label, const char *text);
void print_paragraphs(Page *page, Ink ink, const char *label, const json_t *sentences);

#endif
