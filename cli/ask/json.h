/* Values spelt as JSON, in text that lasts as long as the program. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

/* Null unless it is finite. */
const char *number_json(double number);

/* Null for NULL, and with question marks for the bytes above ASCII if it is not UTF-8. */
const char *text_json(const char *text);

#endif
