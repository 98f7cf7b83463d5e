/**
 * ppl/settings.h - named settings for bodies and agents
 *
 * Bodies and agents are configured by a list of names and values, the same ones that the
 * programs take as options. The list ends with a NULL name; NULL itself means all defaults.
 *
 *     const ppl_setting settings[] = {{"prior", "crp:0.25"}, {"strategy", "vi"}, {NULL, NULL}};
 *
 * A body or agent declares what it accepts in a table of ppl_setting_info, from which come its
 * checks, its messages and its part of --help. Numbers are read the same in every locale.
 */
#ifndef PPL_SETTINGS_H
#define PPL_SETTINGS_H

#include <ppl/archive.h>

/** One setting. If a name is repeated the last value holds, unless its owner takes them all. */
typedef struct ppl_setting {
    const char *name;
    const char *value;
} ppl_setting;

/** The C type that a setting's value is read into. */
typedef enum ppl_setting_type {
    PPL_SETTING_FLAG,   /* bool, from yes or no */
    PPL_SETTING_U32,    /* uint32_t, from min to max */
    PPL_SETTING_U64,    /* uint64_t, from min to max */
    PPL_SETTING_REAL,   /* double, from min to max */
    PPL_SETTING_CHOICE, /* uint32_t: the value's position in a placeholder such as "a|b|c" */
    PPL_SETTING_TEXT    /* const char *, borrowed from the list */
} ppl_setting_type;

/**
 * Declares one setting. A table of these ends with a NULL name. If the owner takes every value of
 * a repeated setting, its placeholder ends in " ...", as in "X,Y ...". The programs refuse a repeat
 * of any other.
 */
typedef struct ppl_setting_info {
    const char *name;
    const char *placeholder; /* stands for the value in help; NULL for a flag */
    const char *fallback;    /* the default; NULL leaves the field as it is */
    const char *help;
    size_t offset; /* of the field that takes the value */
    ppl_setting_type type;
    double min;
    double max;
} ppl_setting_info;

/**
 * Fills the struct at config with the defaults of table and then with settings. A name that the
 * table lacks, or a bad value, is refused with the valid choices. Cost: O(settings x table).
 */
PPL_API ppl_status ppl_settings_read(const ppl_setting_info *table, const ppl_setting *settings,
                                     void *config, ppl_error *error);

/** Returns the row of table called name, or NULL. Cost: O(table). */
PPL_API const ppl_setting_info *ppl_settings_find(const ppl_setting_info *table, const char *name);

/** Returns the last value that a list, which may be NULL, gives name; or NULL. Cost: O(list). */
PPL_API const char *ppl_settings_value(const ppl_setting *settings, const char *name);

/** Copies a list, which may be NULL, with its text. The caller frees the copy. Cost: O(text). */
PPL_API ppl_status ppl_settings_copy(const ppl_setting *settings, ppl_setting **copy,
                                     ppl_error *error);

/**
 * As ppl_settings_copy, for the settings of base whose names over lacks, followed by those of over.
 * Cost: O(base x over + text).
 */
PPL_API ppl_status ppl_settings_overlay(const ppl_setting *base, const ppl_setting *over,
                                        ppl_setting **copy, ppl_error *error);

/** Frees a list that was copied or loaded. Cost: O(1). */
PPL_API void ppl_settings_free(ppl_setting *settings);

/** Writes a list, which may be NULL, to archive. Cost: O(text). */
PPL_API void ppl_settings_save(const ppl_setting *settings, ppl_archive *archive);

/** Reads a list, which the caller frees, from archive. Cost: O(text). */
PPL_API ppl_status ppl_settings_load(ppl_archive *archive, ppl_setting **settings,
                                     ppl_error *error);

/**
 * Reads all of text as a whole number from min to max. The message of a refusal starts with
 * what. Cost: O(length).
 */
PPL_API ppl_status ppl_parse_whole(const char *what, const char *text, uint64_t min, uint64_t max,
                                   uint64_t *value, ppl_error *error);

/** As ppl_parse_whole, for a finite real number with a decimal point. Cost: O(length). */
PPL_API ppl_status ppl_parse_real(const char *what, const char *text, double min, double max,
                                  double *value, ppl_error *error);

#endif
