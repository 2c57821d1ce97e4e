package io.millrace.client.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.text.Secrets;
import io.millrace.core.text.Spelling;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code ./millrace}. */
@Command(
    name = "millrace",
    description = "Runs stream processing jobs.",
    mixinStandardHelpOptions = true,
    versionProvider = CliFrontend.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  millrace run job.jar --class com.example.Orders -p 4 -- --input orders.csv",
      "  millrace plan job.yaml --graph execution",
      "  millrace jobmanager & millrace taskmanager --slots 4 &",
      "  millrace run job.jar --address http://127.0.0.1:8081 --detach",
      "  millrace cancel --help"
    })
public final class CliFrontend {
  private static final String END_OF_OPTIONS = "--";
  private static final Set<String> TAKE_A_JOB = Set.of("run", "plan");

  /** Or else picocli loads java.sql and java.time, and opens every jar in search of Groovy. */
  private static final Map<String, String> LEAN_PICOCLI =
      Map.of(
          "picocli.converters.excludes",
          "java\\.(sql|time)\\..*",
          "picocli.disable.closures",
          "true");

  private CliFrontend() {}

  public static void main(String[] args) {
    Terminal terminal = Terminal.install();
    // Also ends the threads that a program left behind.
    System.exit(terminal.exitStatus(execute(terminal, args)));
  }

  static int execute(Terminal terminal, String... args) {
    // What follows is the job's, and no parser touches it.
    List<String> all = List.of(args);
    Secrets.remember(Map.of(), all);
    int end = args.length > 0 && TAKE_A_JOB.contains(args[0]) ? all.indexOf(END_OF_OPTIONS) : -1;
    List<String> own = end < 0 ? all : all.subList(0, end);
    List<String> jobArgs = end < 0 ? null : all.subList(end + 1, all.size());
    LEAN_PICOCLI.forEach(System::setProperty);
    CommandLine millrace = new CommandLine(new CliFrontend());
    List<Object> commands =
        List.of(
            new RunCommand(terminal, new JobOptions(jobArgs)),
            new PlanCommand(terminal, new JobOptions(jobArgs)),
            new ListCommand(terminal),
            new CancelCommand(terminal),
            new SavepointCommand(terminal),
            new StopCommand(terminal),
            new InspectCommand(terminal),
            new JobManagerCommand(terminal),
            new TaskManagerCommand(terminal),
            new CompletionCommand(millrace));
    for (Object command : needed(commands, own)) {
      millrace.addSubcommand(command);
    }
    // A job may have a picocli of its own.
    LEAN_PICOCLI.keySet().forEach(System::clearProperty);
    Usage usage = new Usage(terminal);
    return millrace
        .setExpandAtFiles(false)
        .setHelpFactory(usage)
        .setOut(new PrintWriter(System.out, true, UTF_8))
        .setErr(new PrintWriter(System.err, true, UTF_8))
        .setParameterExceptionHandler(usage)
        .execute(own.toArray(String[]::new));
  }

  /** Picocli takes its time over each command, and only help and completion need them all. */
  private static List<Object> needed(List<Object> commands, List<String> args) {
    for (Object command : commands) {
      if (command instanceof Subcommand
          && args.indexOf(command.getClass().getAnnotation(Command.class).name()) == 0) {
        return List.of(command);
      }
    }
    return commands;
  }

  /**
   * Not lambdas: picocli's classes have an old format, and Java 17 leaves those that a lambda names
   * out of a class-data archive.
   */
  private record Usage(Terminal terminal)
      implements CommandLine.IHelpFactory, CommandLine.IParameterExceptionHandler {
    /** Shows "-D key=value", and not "-D=key=value". Parsing is over by then. */
    @Override
    public Help create(CommandSpec command, Help.ColorScheme colors) {
      command.parser().separator(" ");
      return new Help(command, colors);
    }

    @Override
    public int handleParseException(ParameterException wrong, String[] given) {
      CommandLine command = wrong.getCommandLine();
      String hint = "";
      if (wrong instanceof UnmatchedArgumentException unmatched) {
        String typed = unmatched.getUnmatched().get(0);
        if (TAKE_A_JOB.contains(command.getCommandName())) {
          hint = " The job's own arguments go after '--'.";
        } else if (command.getParent() == null) {
          hint =
              typed.contains(".")
                  ? " To run a job, use 'millrace run JOB'."
                  : " " + Spelling.advice(typed, command.getSubcommands().keySet());
        }
      }
      terminal.say(
          "%s.%s See '%s --help'."
              .formatted(wrong.getMessage(), hint, command.getCommandSpec().qualifiedName()));
      return CommandLine.ExitCode.USAGE;
    }
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "millrace %s (Java %s)"
            .formatted(CliFrontend.class.getPackage().getImplementationVersion(), Runtime.version())
      };
    }
  }
}
