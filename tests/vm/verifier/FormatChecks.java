// flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED --add-exports java.base/jdk.internal.org.objectweb.asm.util=ALL-UNNAMED

/** What makes a class file malformed (JVMS 4.1 to 4.8), and what only looks so. */
public class FormatChecks {
    public static void main(String[] arguments) {
        Cases.run("""
            == cut short
            resize -1
            == too long
            resize 1
            == from the future
            class T version 62
            == before Java
            class T version 44
            == minor version
            class T version 56.1
            == old minor version
            class T version 55.7
            == another release's preview
            class T version 60.65535
            == this release's preview
            class T version 61.65535
            == unknown tag
            constant raw:02
            == module constant
            constant raw:130001
            == zero byte in text
            constant raw:01000100
            == four-byte character
            constant raw:010004f09f9880
            == cut-off character
            constant raw:010001c3
            == overlong character
            constant raw:010002c181
            == overlong character before version 48
            class T version 47
            constant raw:010002c181
            == overlong zero
            constant raw:010002c080
            == class of a class
            constant raw:070001
            == string past the pool
            constant raw:08ffff
            == method handle before version 51
            class T version 50
            constant handle:6:method:A.m:()V
            == dynamic constant before version 55
            class T version 54
            constant dynamic:0:x:I
            == call site without bootstrap methods
            constant indy:0:m:()V
            == call site past the bootstrap methods
            no message
            @BootstrapMethods 0
            constant indy:0:m:()V
            == bootstrap method is no handle
            @BootstrapMethods 1 int:1 0
            == bootstrap argument is text
            @BootstrapMethods 1 handle:6:method:A.m:()V 1 utf8:x
            == short BootstrapMethods
            no message
            @BootstrapMethods 1
            == BootstrapMethods means nothing before version 51
            class T version 48
            @BootstrapMethods 1
            == handle of kind 0
            no message
            constant handle:0:method:A.m:()V
            == getter handle of a method
            no message
            constant handle:1:method:A.m:()V
            == virtual handle of an interface method
            no message
            constant handle:5:imethod:A.m:()V
            == handle of a constructor
            no message
            constant handle:7:method:A.<init>:()V
            == constructor handle of a method
            no message
            constant handle:8:method:A.m:()V
            == method type of a field
            no message
            constant type:I
            == empty class name
            constant class:
            == dotted class name
            constant class:a.b
            == class name ending in a slash
            constant class:a/
            == class name starting with a slash
            constant class:/a
            == class name with two slashes
            constant class:a//b
            == odd class name
            constant class:a-<b>
            == array of void
            constant class:[V
            == field named with a slash
            field a/b I
            == field named like a constructor
            field <init> I
            == void field
            field a V
            == unended descriptor
            field a LA
            == method named with a bracket
            method native a<b ()V
            == void parameter
            method native a (V)V
            == no result
            method native a ()
            == constructor with a result
            method <init> ()I | return
            == reference to a constructor with a result
            constant method:A.<init>:()I
            == reference to an initialiser
            no message
            constant method:A.<clinit>:()V
            == interface reference to an initialiser
            constant imethod:A.<clinit>:()V
            == method reference with a field's type
            constant method:A.m:I
            == field reference with a method's type
            constant field:A.m:()V
            == unused name and type is checked
            constant nat:a.b:I
            == unused name and type's descriptor is checked
            constant nat:a:Q
            == abstract and final
            class T abstract final
            == interface that is not abstract
            interface T abstract
            == interface that is not abstract before version 50
            interface T abstract version 49
            == interface with ACC_SUPER
            interface T 0x20
            == annotation that is no interface
            class T 0x2000
            == module
            class T 0x8000
            == module flag before version 53
            class T 0x8000 version 52
            == no superclass
            no message
            class T extends #0
            == superclass is an array
            class T extends [I
            == interface extends a class
            interface T extends ~Number
            == interface named twice
            class T implements ~Cloneable implements ~Cloneable
            == interface is an array
            class T implements [I
            == public and private field
            field public private a I
            == final and volatile field
            field final volatile a I
            == interface's instance field
            interface T
            field public final a I
            == field twice
            field a I
            field a I
            == fields that differ by type
            field a I
            field a J
            == method twice
            method native a ()V
            method static native a ()V
            == abstract and static
            method abstract static a ()V
            == abstract and strict
            method abstract 0x800 a ()V
            == abstract and strict before version 61
            class T version 60
            method abstract 0x800 a ()V
            == static constructor
            method static <init> ()V | return
            == interface's constructor
            no message
            interface T
            method public <init> ()V | return
            == interface's protected method
            interface T
            method protected abstract a ()V
            == interface's body before version 52
            interface T version 51
            method public a ()V | return
            == initialiser that is not static
            method <clinit> ()V | return
            == initialiser that is not static before version 51
            class T version 50
            method <clinit> ()V | aconst_null, athrow
            == initialiser with a parameter
            method static <clinit> (I)V | return
            == initialiser with a parameter before version 51
            class T version 50
            method static <clinit> (I)V | aconst_null, athrow
            == native initialiser
            method static native <clinit> ()V
            == no code
            method a ()V
            == code of a native method
            method native a ()V | return
            == empty code
            method a ()V | limits 0 1
            == arguments outside the locals
            method a (J)V | limits 0 2, return
            == handler's range is empty
            method a ()V | return, catch 0 0 0
            == handler past the end
            method a ()V | return, catch 0 1 1
            == handler catches a number
            method a ()V | return, catch 0 1 0 int:1
            == line past the end
            method a ()V | return, @LineNumberTable 1 1 7
            == short LineNumberTable
            no message
            method a ()V | return, @LineNumberTable 1 0
            == variable starts past the end
            method a ()V | return, @LocalVariableTable 1 1 0 utf8:x utf8:I 0
            == variable ends past the end
            method a ()V | return, @LocalVariableTable 1 0 2 utf8:x utf8:I 0
            == variable outside the locals
            method a ()V | return, @LocalVariableTable 1 0 1 utf8:x utf8:J 7
            == variable with a bad name
            method a ()V | return, @LocalVariableTable 1 0 1 utf8:x.y utf8:I 0
            == variable with a bad type
            method a ()V | return, @LocalVariableTable 1 0 1 utf8:x utf8:V 0
            == variable twice
            method a ()V | return, @LocalVariableTable 1 0 1 utf8:x utf8:I 0, @LocalVariableTable 1 0 1 utf8:x utf8:F 0
            == variable twice before version 49
            class T version 48
            method a ()V | return, @LocalVariableTable 2 0 1 utf8:x utf8:I 0 0 1 utf8:x utf8:I 0
            == generic type of no variable
            method a ()V | return, @LocalVariableTable 1 0 1 utf8:x utf8:I 0,
                @LocalVariableTypeTable 1 0 1 utf8:y utf8:TT; 0
            == generic type without any variables
            method a ()V | return, @LocalVariableTypeTable 1 0 1 utf8:y utf8:TT; 0
            == two stack maps
            method a ()V | return, @StackMapTable 0, @StackMapTable 0
            == throws a number
            no message
            method native a ()V
            @Exceptions 1 int:1
            == short MethodParameters
            no message
            method native a ()V
            @MethodParameters x01
            == constant of another type
            field static a I
            @ConstantValue float:1
            == string constant of an Object
            no message
            field static a L~Object;
            @ConstantValue string:x
            == an instance field's constant is ignored
            field a I
            @ConstantValue x00
            == attribute without a name
            no message
            @#0
            == unknown attribute
            @Unknown x010203
            == two source files
            @SourceFile utf8:a
            @SourceFile utf8:b
            == two debug extensions
            @SourceDebugExtension x00
            @SourceDebugExtension x00
            == two sets of invisible annotations
            @RuntimeInvisibleAnnotations 0
            @RuntimeInvisibleAnnotations 0
            == malformed annotations
            @RuntimeVisibleAnnotations 9 9
            == Synthetic with a body
            no message
            @Synthetic 0
            == its own outer class
            @InnerClasses 1 class:A class:A 0 0
            == inner class of an array
            @InnerClasses 1 class:A class:[I 0 0
            == inner class twice
            @InnerClasses 2 class:A class:T 0 0 class:A class:T 0 0
            == inner class twice with other flags
            @InnerClasses 2 class:A class:T 0 0 class:A class:T 0 1
            == inner class with bad flags
            @InnerClasses 1 class:A class:T 0 0x410
            == enclosed by nothing
            no message
            @EnclosingMethod 0 0
            == host and members
            @NestMembers 0
            @NestHost class:A
            == nests mean nothing before version 55
            class T version 54
            @NestHost 0 0
            == final and sealed
            no message
            class T final
            @PermittedSubclasses 1 class:A
            == record component with a bad name
            class T final extends ~Record
            @Record 1 utf8:a.b utf8:I 0
            == short Record
            no message
            class T final extends ~Record
            @Record 1
            """);
    }
}
