/* What decides a batch's files: its models, options and views. */
#ifndef CLI_RUN_RECORD_H
#define CLI_RUN_RECORD_H

#include "frames.h"
#include "json_value.h"

/* Writes the record's members into an object that is open. */
void run_record_write(invocation *run, const frames *list, app_json *json);

bool run_record_is_valid(const json_value *record);

/* Whether two records are of different runs. If so, adds what is special about `theirs`. */
bool run_records_differ(const json_value *ours, const json_value *theirs, app_text *difference);

#endif
