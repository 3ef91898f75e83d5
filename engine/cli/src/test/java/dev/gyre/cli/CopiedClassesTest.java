package dev.gyre.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.gyre.operators.internal.codegen.OperatorLoader;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the JVM asks of classes that another loader defines again. It would say so only when a row first took the offending path. */
class CopiedClassesTest {
    private static JavaClasses engine;
    private static List<JavaClass> copied;

    @BeforeAll
    static void importEngine() {
        engine = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.gyre.operators", "dev.gyre.engine");
        copied = engine.stream().filter(CopiedClassesTest::isCopied).toList();
        assertThat(copied).extracting(JavaClass::getSimpleName).contains("WindowAggregate", "Timeline");
    }

    private static boolean isCopied(JavaClass type) {
        JavaClass base = type.getBaseComponentType();
        return base.getPackageName().startsWith("dev.gyre.operators") && OperatorLoader.copies(base.reflect());
    }

    private static Stream<JavaMember> sharedMembersInUse() {
        return copied.stream()
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .map(JavaAccess::getTarget)
                .<JavaMember>flatMap(target -> target.resolveMember().stream())
                .filter(member -> member.getOwner().getPackageName().startsWith("dev.gyre"))
                .filter(member -> !isCopied(member.getOwner()));
    }

    @Test
    void copiesUseOnlyPublicMembersOfSharedTypes() {
        assertThat(sharedMembersInUse()
                        .filter(member -> !member.getModifiers().contains(JavaModifier.PUBLIC))
                        .map(JavaMember::getFullName)
                        .distinct())
                .isEmpty();
    }

    @Test
    void noSharedMemberThatACopyUsesOrImplementsNamesACopiedClass() {
        Stream<JavaMember> inherited = copied.stream()
                .flatMap(type -> type.getAllClassesSelfIsAssignableTo().stream())
                .filter(parent -> !isCopied(parent))
                .flatMap(parent -> parent.getMethods().stream());
        assertThat(Stream.concat(sharedMembersInUse(), inherited)
                        .filter(member ->
                                member.getAllInvolvedRawTypes().stream().anyMatch(CopiedClassesTest::isCopied))
                        .map(JavaMember::getFullName)
                        .distinct())
                .isEmpty();
    }

    @Test
    void noCopyHasASharedParentThatIsSealed() {
        assertThat(copied.stream()
                        .flatMap(type -> type.getAllClassesSelfIsAssignableTo().stream())
                        .filter(parent -> !isCopied(parent) && parent.reflect().isSealed()))
                .isEmpty();
    }

    @Test
    void sharedCodeNeverAsksForTheClassOfACopy() {
        assertThat(engine.stream()
                        .filter(type -> !isCopied(type))
                        .flatMap(type -> type.getInstanceofChecks().stream())
                        .filter(check -> isCopied(check.getRawType())))
                .isEmpty();
    }
}
