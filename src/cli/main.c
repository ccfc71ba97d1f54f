#include "cli/base/message.h"
#include "cli/commands.h"

#include <signal.h>
#include <string.h>

typedef struct command {
    const char *name;
    const char *argument;
    uint32_t flags;
    outcome (*run)(const options *given);
    const char *summary;
    const char *details;
} command;

static const command commands[] = {
    {"run", "INPUT", FOR_RUN | FOR_MESH, command_run, "simulate a scene or a bare mesh",
     "INPUT is a scene (.json) or a mesh. Flags override the scene.\n\n"
     "  twill run scene.json --out cloth.pc2 --out look.png\n"
     "  twill run shirt.obj --pin top --fabric cotton --out shirt.gif\n"
     "  twill run hero.glb --cloth Cape --pin top --animation Run --out cape.glb"},
    {"demo", "[NAME]", FOR_DEMO, command_demo, "simulate a built-in scene",
     "NAME is outfit, a running figure in a skirt and a cape; or cape or skirt alone [outfit].\n"
     "With no file named, it writes demo.gif."},
    {"lab", "RIG", FOR_LAB, command_lab, "test a fabric as a textile lab does",
     "RIG is drape, cantilever or tension. The quality is accurate unless a flag says otherwise.\n"
     "With no --out, drape writes drape.png.\n\n"
     "  twill lab drape --fabric denim --out denim.png\n"
     "  twill lab cantilever --fabric density=0.16,stretch=7000/2000,shear=33,bend=8e-6/4e-6"},
    {"verify", "[INPUT]", FOR_VERIFY, command_verify, "check that every kernel gives the same bits",
     "Each kernel runs beside the scalar reference, on built-in scenes or on INPUT. The first\n"
     "frame and vertex that differ are named."},
    {"info", "", FOR_INFO, command_info, "list the kernels, fabrics and formats here",
     "Kernels are listed from the slowest to the fastest."}};

static const command *const commands_end = commands + sizeof commands / sizeof *commands;

static void print_overview(FILE *stream) {
    (void)fprintf(stream, "Twill simulates cloth on the CPU.\n\n");
    for (const command *c = commands; c < commands_end; c++) {
        (void)fprintf(stream, "  twill %-6s %-8s %s\n", c->name, c->argument, c->summary);
    }
    (void)fprintf(stream, "\n`twill COMMAND --help` lists a command's flags. Units are SI.\n"
                          "Exit status: 0 done; 1 wrong input, or a failed run; 2 a wrong call.\n");
}

static void print_help(const command *c) {
    printf("twill %s%s%s [flags]: %s\n\n%s\n\n", c->name, c->argument[0] ? " " : "", c->argument,
           c->summary, c->details);
    options_describe(stdout, c->flags & ~(uint32_t)FOR_MESH);
    if (c->flags & FOR_MESH) {
        printf("\nWith a bare mesh:\n");
        options_describe(stdout, FOR_MESH);
    }
}

static outcome dispatch(const char *name, int count, char **words) {
    bool wants_help = !strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help");
    if (wants_help && count == 0) {
        print_overview(stdout);
        return DONE;
    }
    if (!strcmp(name, "--version")) {
        printf("twill %s\n", twill_version());
        return DONE;
    }
    name = wants_help ? words[0] : name;
    for (const command *c = commands; c < commands_end; c++) {
        options given;
        if (strcmp(c->name, name) != 0) {
            continue;
        }
        if (!options_parse(&given, c->flags, wants_help ? 0 : count, words)) {
            return WRONG_CALL;
        }
        if (!wants_help && !given.help) {
            return c->run(&given);
        }
        print_help(c);
        return DONE;
    }
    failure_set("there is no command \"%.80s\"", name);
    return WRONG_CALL;
}

typedef struct call {
    int count;
    char **words;
    outcome result;
} call;

static bool answer(void *user) {
    call *asked = user;
    asked->result = dispatch(asked->words[1], asked->count - 2, asked->words + 2);
    return true;
}

int main(int count, char **words) {
    if (count < 2) {
        print_overview(stderr);
        return WRONG_CALL;
    }
    (void)signal(SIGCHLD, SIG_DFL); /* or a reader's trial would leave no status to wait for */
    call asked = {count, words, FAILED};
    if (!run_guarded(command_context(), answer, &asked)) {
        out_of_memory();
    }
    outcome result = asked.result;
    if (result == DONE && (fflush(stdout) != 0 || ferror(stdout))) {
        failure_set("cannot write to standard output");
        result = FAILED;
    }
    if (result != DONE) {
        tell("error", failure_text());
    }
    if (result == WRONG_CALL) {
        (void)fputs("Try `twill --help`.\n", stderr);
    }
    return (int)result;
}
