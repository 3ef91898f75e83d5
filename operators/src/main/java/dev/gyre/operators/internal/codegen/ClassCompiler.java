package dev.gyre.operators.internal.codegen;

import dev.gyre.api.GyreException;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.commons.compiler.InternalCompilerException;
import org.codehaus.janino.ClassLoaderIClassLoader;
import org.codehaus.janino.IClassLoader;
import org.codehaus.janino.Parser;
import org.codehaus.janino.Scanner;
import org.codehaus.janino.UnitCompiler;
import org.codehaus.janino.util.ClassFile;
import org.jspecify.annotations.Nullable;

/** Compiles Java source into one class loader, so that a query's classes are unloaded together. Any thread may use it. */
public final class ClassCompiler {
    private static final System.Logger LOG = System.getLogger(ClassCompiler.class.getName());
    /** The first release whose class files may call the static methods of interfaces. */
    private static final int TARGET_RELEASE = 8;

    private final Loader loader = new Loader();
    private final Map<String, Class<?>> compiled = new HashMap<>();
    private final Copies copies;
    private @Nullable IClassLoader types;
    private Map<String, Class<?>> inherited = Map.of();
    private Map<String, Class<?>> inheritedTypes = Map.of();
    private int largestMethodBytes;

    public ClassCompiler() {
        this(Copies.NONE);
    }

    public ClassCompiler(Copies copies) {
        this.copies = copies;
    }

    /** A compiler for a changed query, in which unchanged source gives the classes that the JIT has already compiled. */
    public synchronized ClassCompiler successor() {
        ClassCompiler next = new ClassCompiler(copies);
        next.inherited = Map.copyOf(compiled);
        next.inheritedTypes = Map.copyOf(loader.known);

        return next;
    }

    /** The classes of Gyre's own that the query runs. */
    public Copies copies() {
        return copies;
    }

    /** Unless a name now stands for another class. */
    private @Nullable Class<?> inherit(String source) {
        Class<?> type = inherited.get(source);
        return type != null
                        && loader.known.entrySet().stream()
                                .allMatch(known -> inheritedTypes.getOrDefault(known.getKey(), known.getValue())
                                        == known.getValue())
                ? type
                : null;
    }

    /** The name under which source can refer to a class, even one that Gyre's own loader does not see. */
    public String nameOf(Class<?> type) {
        if (!type.isPrimitive() && !type.isArray()) {
            loader.known.put(type.getName(), type);
        }
        return type.getCanonicalName();
    }

    /**
     * Compiles a public class with a constructor that takes nothing, unless it declares one. Equal source gives the same
     * class.
     *
     * @param prefix the start of its name, which stack traces and profiles show
     * @param rest all that follows the name, from {@code extends} or {@code implements} to the last brace. It names classes
     *     in full, and {@code $Self} stands for its own name.
     */
    public synchronized Class<?> compile(String prefix, String rest) {
        Class<?> known = compiled.computeIfAbsent(rest, this::inherit);
        if (known != null) {
            return known;
        }
        String name = prefix + compiled.size();
        String source = "package dev.gyre.generated; public final class " + name + " " + rest.replace("$Self", name);
        LOG.log(System.Logger.Level.TRACE, source);
        try {
            CompiledSources.Bytecode bytecode = bytecodeOf(source);
            loader.bytecode.putAll(bytecode.classes());
            largestMethodBytes = Math.max(largestMethodBytes, bytecode.largestMethodBytes());
            Class<?> type = loader.loadClass("dev.gyre.generated." + name);
            compiled.put(rest, type);
            return type;
        } catch (CompileException
                | InternalCompilerException
                | ClassFile.ClassFileException
                | IOException
                | ClassNotFoundException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof ClassFile.ClassFileException) {
                    throw tooLarge(e);
                }
            }
            LOG.log(System.Logger.Level.DEBUG, source);
            throw new GyreException("INTERNAL_ERROR", "Generated code does not compile: " + e.getMessage(), e);
        }
    }

    /** A name of a class from another loader may mean something else to the next query, so such source is not shared. */
    private CompiledSources.Bytecode bytecodeOf(String source) throws CompileException, IOException {
        boolean shareable = loader.known.values().stream().allMatch(ClassCompiler::isVisibleToGyre);
        CompiledSources.Bytecode bytecode = shareable ? CompiledSources.get(source) : null;
        if (bytecode == null) {
            List<ClassFile> files = classFiles(source);
            bytecode = new CompiledSources.Bytecode(
                    files.stream().collect(Collectors.toMap(ClassFile::getThisClassName, ClassFile::toByteArray)),
                    files.stream()
                            .mapToInt(ClassCompiler::largestMethodBytes)
                            .max()
                            .orElse(0));
        }
        if (shareable) {
            CompiledSources.put(source, bytecode);
        }
        return bytecode;
    }

    private static boolean isVisibleToGyre(Class<?> type) {
        ClassLoader ancestor = ClassCompiler.class.getClassLoader();
        while (ancestor != null && !ancestor.equals(type.getClassLoader())) {
            ancestor = ancestor.getParent();
        }
        return ancestor != null || type.getClassLoader() == null;
    }

    static GyreException tooLarge(@Nullable Throwable cause) {
        return new GyreException(
                "EXPRESSION_TOO_LARGE",
                "The expressions of one step need more constants than a Java class holds. Replace a long CASE with a join or a map.",
                cause);
    }

    /** The most bytecode in one method so far. */
    synchronized int largestMethodBytes() {
        return largestMethodBytes;
    }

    private static int largestMethodBytes(ClassFile file) {
        return file.methodInfos.stream()
                .flatMap(method -> Stream.of(method.getAttributes()))
                .mapToInt(attribute -> attribute instanceof ClassFile.CodeAttribute body ? body.code.length : 0)
                .max()
                .orElse(0);
    }

    private List<ClassFile> classFiles(String source) throws CompileException, IOException {
        if (types == null) {
            types = new ClassLoaderIClassLoader(loader);
        }
        UnitCompiler compiler = new UnitCompiler(
                new Parser(new Scanner(null, new StringReader(source))).parseAbstractCompilationUnit(), types);
        compiler.setTargetVersion(TARGET_RELEASE);
        List<ClassFile> files = new ArrayList<>();
        compiler.compileUnit(false, false, false, files);
        return files;
    }

    private static final class Loader extends ClassLoader {
        final Map<String, byte[]> bytecode = new ConcurrentHashMap<>();
        final Map<String, Class<?>> known = new ConcurrentHashMap<>();

        Loader() {
            super("gyre-query", ClassCompiler.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> type = known.get(name);
            if (type != null) {
                return type;
            }
            // Janino probes each prefix of a qualified name. A parent that is asked searches every jar, and keeps a
            // lock object for ever.
            if (name.startsWith("dev.gyre.generated.")
                    || Character.isLowerCase(name.charAt(name.lastIndexOf('.') + 1))) {
                synchronized (this) {
                    Class<?> loaded = findLoadedClass(name);
                    return loaded != null ? loaded : findClass(name);
                }
            }
            return super.loadClass(name, resolve);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = bytecode.remove(name);
            if (bytes == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, bytes, 0, bytes.length);
        }
    }
}
