#include "jit/module.hpp"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <new>
#include <stdexcept>
#include <tuple>

#include "core/diagnostic.hpp"
#include "jit/ir.hpp"

namespace cosmos::jit {
namespace {

template <class T>
T checked(llvm::Expected<T> result) {
  if (!result) throw std::logic_error("LLVM: " + llvm::toString(result.takeError()));
  return std::move(*result);
}

void require_success(llvm::Error error) {
  if (error) throw std::logic_error("LLVM: " + llvm::toString(std::move(error)));
}

bool set_up_llvm() {
  // Both schedulers are quadratic in the memory accesses of a block, and a step is one long block.
  // LLVM offers these switches only for the whole process.
  const auto& options = llvm::cl::getRegisteredOptions();
  for (const auto& [name, value] :
       {std::pair("disable-post-ra", "true"), {"dag-maps-huge-region", "32"}}) {
    if (llvm::cl::Option* option = options.lookup(name)) option->addOccurrence(0, name, value);
  }
  return !llvm::InitializeNativeTarget() && !llvm::InitializeNativeTargetAsmPrinter();
}

llvm::orc::JITTargetMachineBuilder describe_target(const std::string& cpu) {
  static const bool failed = !set_up_llvm();
  if (failed) throw Error("LLVM cannot generate code for this machine");
  auto target = checked(llvm::orc::JITTargetMachineBuilder::detectHost());
  target.setCodeModel(llvm::CodeModel::Small).setRelocationModel(llvm::Reloc::PIC_);
  target.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  if (cpu.empty()) return target;
  if (!checked(target.createTargetMachine())->getMCSubtargetInfo()->isCPUStringValid(cpu)) {
    throw Error("LLVM knows no CPU called '" + cpu + "'");
  }
  // Whatever the name, use nothing that this machine cannot run.
  target.setCPU(cpu).setFeatures("");
  for (const auto& feature : llvm::sys::getHostCPUFeatures()) {
    if (!feature.getValue()) target.getFeatures().AddFeature(feature.getKey(), false);
  }
  return target;
}

std::string printed(const llvm::Module& module) {
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

/// The emitters write vector code themselves, so a few cheap passes do as well as -O2.
void optimise(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);
  llvm::ModulePassManager passes;
  require_success(builder.parsePassPipeline(passes, "function(mem2reg,early-cse,adce)"));
  passes.run(module, modules);
}

}  // namespace

struct Module::Impl {
  llvm::orc::JITTargetMachineBuilder target;
  std::unique_ptr<llvm::TargetMachine> machine = checked(target.createTargetMachine());
  std::unique_ptr<llvm::LLVMContext> context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> module = std::make_unique<llvm::Module>("cosmos", *context);
  std::unique_ptr<llvm::orc::LLJIT> jit;

  [[nodiscard]] int permute_lanes() const {
    if (!machine->getTargetTriple().isX86()) return 0;
    const llvm::MCSubtargetInfo& cpu = *machine->getMCSubtargetInfo();
    if (cpu.checkFeatures("+avx512f")) return 16;
    return cpu.checkFeatures("+avx2") ? 8 : 0;
  }
};

Module::Module(const std::string& cpu) : impl_(std::make_unique<Impl>(describe_target(cpu))) {
  impl_->module->setDataLayout(impl_->machine->createDataLayout());
  impl_->module->setTargetTriple(impl_->machine->getTargetTriple().str());
}

Module::~Module() = default;

int Module::natural_lanes() const { return std::max(impl_->permute_lanes(), 4); }

std::unique_ptr<Code> Module::define(const std::string& name, Kind result,
                                     const std::vector<Kind>& parameters, int lanes) {
  std::vector<llvm::Type*> types;
  types.reserve(parameters.size());
  for (const Kind kind : parameters) types.push_back(llvm_type(*impl_->context, kind));
  auto* function = llvm::Function::Create(
      llvm::FunctionType::get(llvm_type(*impl_->context, result), types, false),
      llvm::Function::ExternalLinkage, name, *impl_->module);
  function->setDoesNotThrow();
  // Without these, LLVM splits 512-bit vectors in two on most Intel CPUs.
  function->addFnAttr("prefer-vector-width", "512");
  function->addFnAttr("min-legal-vector-width", "512");
  for (llvm::Argument& argument : function->args()) {
    if (argument.getType()->isPointerTy()) argument.addAttr(llvm::Attribute::NoAlias);
  }
  return std::make_unique<Code>(std::make_unique<Code::Ir>(function, impl_->permute_lanes()),
                                lanes);
}

void Module::compile(std::string* ir) {
  std::string complaints;
  llvm::raw_string_ostream log(complaints);
  if (llvm::verifyModule(*impl_->module, &log)) {
    throw std::logic_error("invalid IR: " + complaints + printed(*impl_->module));
  }
  optimise(*impl_->module, *impl_->machine);
  if (ir != nullptr) *ir = printed(*impl_->module);
  impl_->jit = checked(llvm::orc::LLJITBuilder()
                           .setJITTargetMachineBuilder(impl_->target)
                           .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                           .create());
  require_success(impl_->jit->addIRModule({std::move(impl_->module), std::move(impl_->context)}));
}

void* Module::address_of(const std::string& name) {
  try {
    return checked(impl_->jit->lookup(name)).toPtr<void*>();
  } catch (const std::bad_alloc&) {
    // LLVM is built without exceptions, so its session now points into frames that are gone.
    std::ignore = impl_->jit.release();
    throw;
  }
}

}  // namespace cosmos::jit
